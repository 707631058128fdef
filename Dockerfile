# One image serves both services. Any base with Python 3.11+ and venv will do.
ARG BASE_IMAGE=docker.io/library/python:3.11-slim-bookworm

FROM ${BASE_IMAGE} AS build
RUN python3 -m venv /opt/tictactoe
WORKDIR /source
COPY requirements.txt .
RUN /opt/tictactoe/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
# EXTRAS=postgres adds the driver for PostgreSQL.
ARG EXTRAS=""
RUN /opt/tictactoe/bin/pip install --no-cache-dir -c requirements.txt ".${EXTRAS:+[$EXTRAS]}"

FROM ${BASE_IMAGE}
RUN useradd --uid 10001 --no-create-home tictactoe && install -d -o tictactoe -m 700 /data
COPY --from=build /opt/tictactoe /opt/tictactoe
ENV PATH=/opt/tictactoe/bin:/usr/local/bin:/usr/bin:/bin \
    PYTHONUNBUFFERED=1 \
    FLASK_SECRET_KEY_FILE=/data/secret_key
USER 10001
EXPOSE 5000 5001
CMD ["tictactoe", "serve", "--host", "0.0.0.0"]
