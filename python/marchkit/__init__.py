"""The `marchkit` command. Its modules are not a public interface."""
