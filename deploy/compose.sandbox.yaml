# Lay this over compose.yaml to let the sandbox start in the container. See docs/operate-and-secure.md. Untested.
services:
  burnish: &sandbox # bubblewrap makes user namespaces, mounts in them, and needs a /proc with nothing masked.
    security_opt:
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
  worker: *sandbox
