from marchkit.cli import main

main()
