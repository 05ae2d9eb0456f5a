"""mend_bitcode.py OUT: writes the LLVM bitcode on standard input in a form that Oclgrind 21.10 can check.

It does not know the compiler's hints about aliases. In a shuffle, its check for uninitialised values crashes
on don't-care lanes, and takes lane 11 for one. No change here alters what a kernel computes.
"""

import re
import subprocess
import sys

CLANG = ["clang-14", "-w", "--target=spir64", "-emit-llvm", "-x", "ir", "-"]
OPERAND = r"<\d+ x \w+> (?:<[^>]*>|[%\w.]+)"
SHUFFLE = re.compile(rf"%([\w.]+) = shufflevector ({OPERAND}), ({OPERAND}), <(\d+) x i32> <([^>]*)>")


def plain_shuffle(shuffle):
    name, first, second, count, mask = shuffle.groups()
    lanes = mask.replace("i32 ", "").split(", ")
    width, element = re.match(r"<(\d+) x (\w+)>", first).groups()
    others = ", ".join("i32 " + ("0" if lane in ("11", "undef") else lane) for lane in lanes)
    lines = []
    value = f"shufflevector {first}, {second}, <{count} x i32> <{others}>"
    for place in (place for place, lane in enumerate(lanes) if lane == "11"):
        rest, moved = f"%rest.{name}.{place}", f"%moved.{name}.{place}"
        source = first if int(width) > 11 else second
        lines += [f"{rest} = {value}", f"{moved} = extractelement {source}, i32 {11 % int(width)}"]
        value = f"insertelement <{count} x {element}> {rest}, {element} {moved}, i32 {place}"
    return "\n".join([*lines, f"%{name} = {value}"])


text = subprocess.check_output([*CLANG, "-S", "-o", "-"], text=True)
text = re.sub(r"call void @llvm\.experimental\.noalias.*", "", SHUFFLE.sub(plain_shuffle, text))
subprocess.run([*CLANG, "-c", "-o", sys.argv[1]], input=text, text=True, check=True)
