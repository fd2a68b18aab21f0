"""Damage to bytes, whatever they mean."""

PIECES = [
    b"\0", b"\n", b"\r", b"\t", b" ", b",", b";", b"|", b'"', b"\\", b"#", b"%", b"(", b"[", b"{",
    b"_", b".", b"-", b"e", b"9", b"\xb5", b"\xff\xfe", b"\xef\xbb\xbf", b"\xe2\x88", b"\xc2\xb3",
]  # fmt: skip


def damaged(content, random):
    """The content, and what was done to it."""
    start = random.randint(0, len(content))
    end = start + random.choice([1, 2, 8, 40])
    piece, count = random.choice(PIECES), random.choice([1, 1, 1, 2, 300, 100_000])
    before, part, after = content[:start], content[start:end], content[end:]
    way, result = random.choice(
        [
            ("cut off", before),
            ("bytes lost", before + after),
            ("random bytes", before + random.randbytes(len(part)) + after),
            (f"{part} {count} times more", before + part * (count + 1) + after),
            (f"{count} of {piece} put in", before + piece * count + part + after),
        ]
    )
    return result, f"at byte {start}, {way}"
