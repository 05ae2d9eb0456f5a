# Video containers and codecs.
