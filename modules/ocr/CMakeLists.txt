pixkiln_add_module(
  ocr
  PURPOSE "OCR"
  LIBRARIES tesseract>=5 lept
  PACKAGES "libtesseract-dev and libleptonica-dev")
