import pytest
from PIL import Image, ImageDraw, ImageFont

LINES = ["The quick brown fox jumps over the dog", "Pack my box with five dozen liquor jugs"] * 4


@pytest.fixture
def page():
    """Grey, with its first word at 100,100."""
    image = Image.new("L", (1100, 700), 255)
    font = ImageFont.truetype("DejaVuSans.ttf", 40)
    for number, line in enumerate(LINES):
        ImageDraw.Draw(image).text((100, 100 + 60 * number), line, fill=0, font=font)
    return image
