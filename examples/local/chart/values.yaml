replicaCount: 1
# Local hosts come with this image, and cannot pull others.
image: localhost/busybox:test
