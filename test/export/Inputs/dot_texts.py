"""Prints what an SVG from Graphviz shows: its title, its nodes and its edges."""

import sys
from xml.etree import ElementTree

graph = ElementTree.parse(sys.stdin.buffer).find("{*}g")


def texts(element, path=".//{*}text"):
    return [text.text.strip() for text in element.findall(path)]


def parts(kind):
    return {g.find("{*}title").text: texts(g) for g in graph.findall(f"{{*}}g[@class='{kind}']")}


nodes = parts("node")
edges = [
    " ".join([" > ".join(nodes[end][0] for end in ends.split("->")), *label])
    for ends, label in parts("edge").items()
]
print(" | ".join(texts(graph, "{*}text")))
print(*sorted(map(" | ".join, nodes.values())), *sorted(edges), "end", sep="\n")
