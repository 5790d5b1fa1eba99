"""`python -m warsheet`, for when the command is not on the PATH."""

from warsheet.cli.main import main

if __name__ == "__main__":
    main()
