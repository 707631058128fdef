"""Entry point: `python api_server/app.py [COMMAND]`, or `gunicorn api_server.app:app`."""

if __name__ == "__main__":
    import sys
    from pathlib import Path

    # Python puts this file's folder on the path; the packages are one level up.
    folder = Path(__file__).resolve().parent
    sys.path[:] = [str(folder.parent), *(entry for entry in sys.path if Path(entry) != folder)]

    from tictactoe_tools.cli import main

    arguments, general = sys.argv[1:], ("-h", "--help", "--version")
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in general):
        arguments.insert(0, "api")
    main(arguments)
else:
    from api_server.web.factory import create_app

    app = create_app()
