# OpenEXR files.
