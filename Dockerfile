# Any Debian 12 image with Python 3.11 and its venv module will do.
ARG BASE=python:3.11.13-slim-bookworm

FROM ${BASE} AS build
COPY constraints.txt pyproject.toml README.md LICENSE /source/
COPY app /source/app
COPY engine /source/engine
COPY lifecast /source/lifecast
RUN python3 -m venv /opt/lifecast \
 && /opt/lifecast/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[postgres]"

FROM build AS patterns
WORKDIR /golly
COPY deploy/keep_runnable.py .
RUN apt-get update \
 && apt-get download "golly=3.3-*" \
 && dpkg-deb --extract golly_*.deb . \
 && mkdir rules && mv usr/share/golly/Rules/*.rule rules \
 && LIFECAST_RULES=rules /opt/lifecast/bin/python keep_runnable.py usr/share/golly/Patterns

FROM ${BASE}
COPY --from=build /opt/lifecast /opt/lifecast
COPY --from=patterns /golly/usr/share/golly/Patterns /usr/share/golly/Patterns
COPY --from=patterns /golly/rules /usr/share/golly/Rules
COPY --from=patterns /golly/usr/share/doc/golly/copyright /usr/share/golly/copyright
RUN install --directory --owner 10001 --group 10001 /data
ENV PATH=/opt/lifecast/bin:$PATH \
    LIFECAST_HOST=0.0.0.0 \
    LIFECAST_DATA=/data \
    SQLITE_TMPDIR=/data \
    LIFECAST_CACHE=/data/cache \
    PORT=8000
USER 10001:10001
# A new volume starts with these kernels. On another kind of CPU they are compiled again.
RUN lifecast compile
VOLUME /data
EXPOSE 8000
# The check must not follow http_proxy, which hosts often set in every container.
HEALTHCHECK --interval=15s --timeout=5s --start-period=180s \
  CMD ["python", "-c", "import os, urllib3; s = 's' * bool(os.getenv('LIFECAST_CERTFILE')); assert urllib3.PoolManager(cert_reqs='CERT_NONE').request('GET', f'http{s}://127.0.0.1:{os.environ[\"PORT\"]}/healthz', retries=False).status == 200"]
CMD ["lifecast", "serve"]
