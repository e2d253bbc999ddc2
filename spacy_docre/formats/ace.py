"""ACE 2005: NAME.sgm beside NAME.apf.xml. Each relation is lifted to its entities (DocACE)."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from xml.etree import ElementTree

from ..errors import DocreError
from .draft import Draft
from .offsets import Quoted
from .record import Record, Source
from .text_files import TextFiles

SUFFIX = ".apf.xml"
_TAG = re.compile(r"<[^>]*>")
_ESCAPE = re.compile(r"&(?:amp|lt|gt|quot);", re.IGNORECASE)


def read_ace(path: Path, files: TextFiles, source: Source) -> Iterator[Record]:
    name = path.name.removesuffix(SUFFIX)
    # Offsets count the text with its tags removed and its escapes still in it.
    escaped = _TAG.sub("", files.read(path.with_name(f"{name}.sgm")))
    escapes = list(_ESCAPE.finditer(escaped))
    ends = [match.end() for match in escapes]
    saved = [0, *accumulate(len(match[0]) - 1 for match in escapes)]

    def span_of(element: ElementTree.Element, part: str) -> Quoted:
        (charseq,) = element.findall(f"{part}/charseq")
        edges = int(charseq.attrib["START"]), int(charseq.attrib["END"]) + 1
        start, end = (edge - saved[bisect_right(ends, edge)] for edge in edges)
        return Quoted(start, end, charseq.text)

    draft = Draft(source, name, _ESCAPE.sub(lambda match: html.unescape(match[0].lower()), escaped))
    draft.undirected.add("PER-SOC")
    try:
        root = ElementTree.fromstring(files.read(path))
        for entity in root.iter("entity"):
            for mention in entity.iter("entity_mention"):
                head, is_pronoun = span_of(mention, "head"), mention.get("TYPE") == "PRO"
                draft.add(entity.attrib["ID"], head, entity.attrib["TYPE"], is_pronoun=is_pronoun)
        for relation in root.iter("relation"):
            if relation.attrib["TYPE"] == "METONYMY":
                source.note("skipped a METONYMY relation, which no words of the text state")
                continue
            roles = {a.get("ROLE"): a.get("REFID") for a in relation.iter("relation_argument")}
            extents = [span_of(part, "extent") for part in relation.iter("relation_mention")]
            draft.link(roles.get("Arg-1"), roles.get("Arg-2"), relation.attrib["TYPE"], extents)
    except (ElementTree.ParseError, KeyError, ValueError) as error:
        raise DocreError(f"{path} is not in ACE's APF format ({error!r}).") from error
    yield draft.finish()
