"""Random ways to write the same settings."""

import json

from seeds import shuffled


def any_case(rng, text):
    return rng.choice([text, text.upper(), text.title()])


def json_text(rng, value):
    """With its keys in any order, and with comments, escapes and trailing commas."""

    def gap():
        return rng.choice(["", "", " ", "\t", "\n", "\r\n", " /* a */ ", " // b\n"])

    def group(start, parts, end):
        last = "," if parts and rng.random() < 0.3 else ""
        return start + ",".join(gap() + part + gap() for part in parts) + last + end

    def write(it):
        if isinstance(it, dict):
            return group("{", [f"{write(k)}:{gap()}{write(it[k])}" for k in shuffled(rng, it)], "}")
        if isinstance(it, list):
            return group("[", [write(item) for item in it], "]")
        if isinstance(it, str) and rng.random() < 0.1:
            return '"' + "".join(f"\\u{ord(letter):04x}" for letter in it) + '"'
        return json.dumps(it, ensure_ascii=rng.random() < 0.5)

    return rng.choice(["", "\ufeff"]) + write(value) + gap()


def ini_item(rng, value):
    if isinstance(value, bool):
        words = ["true", "yes", "on", "1"] if value else ["false", "no", "off", "0"]
        return any_case(rng, rng.choice(words))
    text = str(value)
    if not set(text) & set(",;#'") and rng.random() < 0.7:
        return text
    quote = rng.choice([mark for mark in "'\"" if mark not in text])
    return quote + text + quote


def ini_text(rng, settings, one_to_a_line):
    """`settings` are by their whole names. Lists named in `one_to_a_line` take no commas."""
    lines = []
    for name in shuffled(rng, settings):
        parts = [any_case(rng, part) for part in name.split(".")]
        cut = rng.randrange(1, len(parts))
        lines += [f"[{'.'.join(parts[:cut])}]", rng.choice(["", "; a", "# b"])]
        value = settings[name]
        items = [ini_item(rng, it) for it in (value if isinstance(value, list) else [value])]
        while True:
            count = 1 if name.split(".")[-1] in one_to_a_line else rng.randint(1, 3)
            equals, comma = rng.choice(["=", " = ", "\t=\t"]), rng.choice([",", ", ", " , "])
            line = ".".join(parts[cut:]) + equals + comma.join(items[:count])
            lines.append(rng.choice(["", "  "]) + line + rng.choice(["", " ", " ; c", "\t# d"]))
            if not (items := items[count:]):
                break
    return rng.choice(["", "\ufeff"]) + rng.choice(["\n", "\r\n"]).join(lines)
