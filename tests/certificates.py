"""Private certificate authorities, made with `openssl`."""

import subprocess

_REQUEST = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"]


def make_certificate(folder):
    """Write `ca.pem`, and `server.pem` with `server.key`, which that CA vouches for as `localhost` only."""
    folder.mkdir(exist_ok=True)
    authority = "-subj /CN=tests -keyout ca.key -out ca.pem -addext keyUsage=keyCertSign"
    server = "-subj /CN=localhost -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key"
    extensions = " -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE"
    for options in (authority, server + extensions):
        subprocess.run([*_REQUEST, *options.split()], cwd=folder, check=True, capture_output=True)
    return folder
