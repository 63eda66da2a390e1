"""`python -m api`, for where the `reckon` script is not on the path."""

from api.cli import main

if __name__ == "__main__":
    main()
