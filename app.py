"""The entry point: `python app.py`, `flask run` or `gunicorn app:app`."""

from kviz.web.cli import main
from kviz.web.factory import create_app

if __name__ == "__main__":
    main()
else:
    app = create_app()
