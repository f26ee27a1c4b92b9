"""Tools around training: tracing, pictures, logs and files. Skip them on a first reading."""
