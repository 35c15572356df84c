#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. It stops at the first error.
set -euo pipefail
umask 022 # student code may run as another user, and has to read the libraries

# Gradescope's harness runs on the system's Python, so ours goes into an environment of its own.
if command -v apt-get >/dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends python3-venv libseccomp2 ca-certificates
    python=/usr/bin/python3
else
    dnf install -y python3.12 libseccomp findutils
    python=/usr/bin/python3.12
fi

cd /autograder/source
"$python" -IS autograder/bootstrap.py /autograder/venv requirements.txt
/autograder/venv/bin/python -I -m compileall -q autograder

export XDG_CACHE_HOME=/autograder/cache
/autograder/venv/bin/autograder gradescope --build
chmod -R go-rwx /autograder/cache
