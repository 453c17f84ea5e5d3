"""Cyclomatic complexity, counted so that every branch belongs to exactly one block."""

import ast
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import lizard
from radon.visitors import ComplexityVisitor

from vibegrade.exam.languages import Language
from vibegrade.grading.analysis.python_outline import FUNCTIONS
from vibegrade.grading.analysis.results import Block, Complexity
from vibegrade.grading.analysis.tokens import Token

TOP_LEVEL = "(top level)"
_LISTED_BLOCKS = 200
_NAME_CHARACTERS = 100


def summarise(blocks: list[Block]) -> Complexity:
    """Each block weighs as many as it has branches, so trivial ones cannot dilute the mean."""
    branches = sum(block.complexity - 1 for block in blocks)
    weighted = sum(block.complexity * (block.complexity - 1) for block in blocks)
    mean = Fraction(weighted, branches) if branches else Fraction(1)
    listed = sorted(blocks, key=lambda block: -block.complexity)[:_LISTED_BLOCKS]
    return Complexity(
        avg_cc=math.floor(mean * 100 + Fraction(1, 2)) / 100,
        max_cc=listed[0].complexity,
        functions=tuple(sorted(listed, key=lambda block: block.line)),
    )


def python_blocks(tree: ast.Module) -> list[Block]:
    """A lambda or a class body counts toward the block around it; a nested def is its own."""
    counters = {(TOP_LEVEL, 1): _BranchCounter()}
    pending: list[tuple[ast.AST, str, _BranchCounter]] = [(tree, "", counters[TOP_LEVEL, 1])]
    while pending:
        node, prefix, counter = pending.pop()
        if isinstance(node, FUNCTIONS):
            counter = counters[prefix + node.name, node.lineno] = _BranchCounter()
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            prefix = f"{prefix}{node.name}."
        counter.count(node)
        pending += [(child, prefix, counter) for child in ast.iter_child_nodes(node)]
    return [_block(name, line, counter.complexity) for (name, line), counter in counters.items()]


def lizard_blocks(tokens: list[Token], code: str, language: Language) -> list[Block]:
    """Branches that lizard gives to no function are the top level's."""
    total = _ConditionCounter()
    analyser = lizard.FileAnalyzer([*lizard.get_extensions([]), total])
    report = analyser.analyze_source_code(f"solution{language.extensions[0]}", _plain(tokens, code))
    blocks = [
        _block(function.name, function.start_line, function.cyclomatic_complexity)
        for function in report.function_list
    ]
    rest = total.branches - sum(block.complexity - 1 for block in blocks)
    return [_block(TOP_LEVEL, 1, 1 + max(0, rest)), *blocks]


def _block(name: str, line: int, complexity: int) -> Block:
    return Block(name=name[-_NAME_CHARACTERS:], line=line, complexity=complexity)


def _plain(tokens: list[Token], code: str) -> str:
    """The code without comments or the text of literals: some comments are orders to lizard."""
    pieces, position = [], 0
    for token in tokens:
        gap = code[position : token.start]
        text = token.text
        if token.kind == "literal":
            text = "0" + "\n" * text.count("\n")
            # The code inside a template's ${…} stays, in brackets.
            text = ")+" * token.text.startswith("}") + text + "+(" * token.text.endswith("${")
        pieces += ["\n" * gap.count("\n") or " " * bool(gap), text]
        position = token.start + len(token.text)
    return "".join(pieces) + "\n"


class _BranchCounter(ComplexityVisitor):  # type: ignore[misc]
    """Radon's rules for one node at a time.

    Its own walk recurses, skips default values and the inside of an assert, and drops classes
    that are defined in functions.
    """

    def count(self, node: ast.AST) -> None:
        if isinstance(node, ast.Assert):
            self.visit_Assert(node)
        else:
            self.generic_visit(node)

    def visit(self, node: ast.AST) -> None:
        """Stops Radon from descending."""


class _ConditionCounter:
    """A lizard extension that counts every branch, in a function or not."""

    def __init__(self) -> None:
        self.branches = 0

    def __call__(self, tokens: Iterator[str], reader: Any) -> Iterator[str]:
        for token in tokens:
            self.branches += token in reader.conditions
            yield token
