# One image for every service. Build it from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml requirements.lock README.md LICENSE ./
COPY shared shared
COPY services services
RUN python -m venv /opt/mustalah && /opt/mustalah/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim-bookworm
# Numba uses a cache only where it can write. A new volume takes its owner from /data.
RUN useradd --uid 10001 --user-group --create-home mustalah \
    && install -d -o mustalah -g mustalah -m 700 /data /var/cache/mustalah
COPY --from=build /opt/mustalah /opt/mustalah
ENV PATH=/opt/mustalah/bin:$PATH
ENV NUMBA_CACHE_DIR=/var/cache/mustalah
ENV MUSTALAH_DATA=/data
USER 10001:10001
WORKDIR /home/mustalah
# Compiled now, so that a container starts at once. On another kind of processor, it compiles again when it starts.
RUN ["python", "-m", "mustalah_services.precompile"]
CMD ["mustalah", "--help"]
