"""An ordinary package with an extension module. Nothing in it knows of marchkit."""

from smooth._kernels import brighten, variant

__all__ = ["brighten", "variant"]
