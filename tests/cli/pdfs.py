"""Small PDFs, written object by object, and what the usual tools find in a PDF."""

import io
import json
import re
import subprocess
import zlib
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

FONT = ImageFont.truetype("DejaVuSans.ttf", 42)
LINES = ["The tenant shall pay the rent", "before the third working day", "of each month without notice"]
SIZE = (900, 450)
# SIZE at 300 dpi.
BOX = "/MediaBox [0 0 216 108]"
SCAN = "q 216 0 0 108 0 0 cm /Scan Do Q "
TYPESET = "BT /F 12 Tf 20 50 Td (Typeset words) Tj ET "
HIDDEN = "BT 3 Tr /F 10 Tf 14 80 Td (Earlier) Tj ET "


def printed(ink="black", paper="white", mode="L"):
    page = Image.new(mode, SIZE, paper)
    for number, line in enumerate(LINES):
        ImageDraw.Draw(page).text((60, 80 + 90 * number), line, ink, FONT)
    return page


def encoded(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


class Pdf:
    """Object 1 is the catalog, and 2 the tree of pages. Methods give references such as "3 0 R"."""

    def __init__(self):
        self.objects = [b"", b""]
        self.pages = []

    def add(self, entries, stream=None):
        length = "" if stream is None else f"/Length {len(stream)}"
        body = f"<< {entries} {length} >>".encode()
        self.objects.append(body if stream is None else body + b"\nstream\n" + stream + b"\nendstream")
        return f"{len(self.objects)} 0 R"

    def image(self, image, coding="/FlateDecode", data=None, more=""):
        space = "/DeviceRGB" if image.mode == "RGB" else "/DeviceGray"
        return self.add(
            f"/Subtype /Image /Width {image.width} /Height {image.height} /ColorSpace {space} "
            f"/BitsPerComponent {1 if image.mode == '1' else 8} /Filter {coding} {more}",
            data or zlib.compress(image.tobytes()),
        )

    def page(self, content=SCAN, entries=BOX, **objects):
        if "/Scan" in content and "Scan" not in objects:
            objects["Scan"] = self.image(printed())
        listed = " ".join(f"/{name} {reference}" for name, reference in objects.items())
        font = "/F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"
        stream = self.add("", content.encode())
        resources = f"/Resources << /XObject << {listed} >> /Font << {font} >> >>"
        self.pages.append(self.add(f"/Type /Page /Parent 2 0 R /Contents {stream} {resources} {entries}"))
        return self.pages[-1]

    def save(self, name="in.pdf", catalog="", trailer=""):
        self.objects[0] = f"<< /Type /Catalog /Pages 2 0 R {catalog} >>".encode()
        self.objects[1] = (
            f"<< /Type /Pages /Count {len(self.pages)} /Kids [{' '.join(self.pages)}] >>".encode()
        )
        file = bytearray(b"%PDF-1.5\n")
        size = len(self.objects) + 1
        table = f"xref\n0 {size}\n0000000000 65535 f \n"
        for number, body in enumerate(self.objects, 1):
            table += f"{len(file):010} 00000 n \n"
            file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
        table += f"trailer\n<< /Size {size} /Root 1 0 R {trailer} >>\nstartxref\n{len(file)}\n%%EOF\n"
        Path(name).write_bytes(file + table.encode())


def save_page(content=SCAN, entries=BOX, name="in.pdf"):
    pdf = Pdf()
    pdf.page(content, entries)
    pdf.save(name)


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def structure(name="out.pdf"):
    output_of("qpdf", "--check", name)
    return json.loads(output_of("qpdf", "--json", name))


def words(name="out.pdf", page=1):
    """Each with its box, in pixels at 300 dpi."""
    listed = output_of(
        "pdftotext", "-r", "300", "-bbox", "-f", str(page), "-l", str(page), name, "-"
    ).decode()
    found = re.findall(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', listed)
    return [(word, tuple(map(float, box))) for *box, word in found]


def shown(name="out.pdf", page=1):
    """By MuPDF, which pixkiln does not use."""
    output_of("mutool", "draw", "-q", "-r", "300", "-c", "gray", "-o", "shown.pgm", name, str(page))
    return Image.open("shown.pgm").copy()
