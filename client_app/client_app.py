"""Entry point: `python client_app/client_app.py`, or `gunicorn client_app.client_app:app`."""

if __name__ == "__main__":
    import sys
    from pathlib import Path

    # Python puts this file's folder on the path, where the file would shadow the package.
    here = Path(__file__).resolve().parent
    sys.path[:] = [str(here.parent), *(entry for entry in sys.path if Path(entry) != here)]

    from client_app.cli import main

    main()
else:
    from client_app.factory import create_app

    app = create_app()
