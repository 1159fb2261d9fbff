"""`python -m checker` is the `kata` command."""

from checker.cli import main

if __name__ == "__main__":
    main(prog_name="kata")
