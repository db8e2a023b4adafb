"""Checks the x86-64 code of a function: machine_code.py FILE FUNCTION CHECK [BUDGET...]

    leaf N      It has at most N instructions, and no stack use, call or locked instruction.
    path N      Some path from entry to return, which calls no hook, has at most N instructions.
    loops N...  It has one call-free loop for each N, smallest first, of at most N instructions.
                Prints how many of each loop's instructions touch memory.
    calls       Prints what it calls, with the number of call sites.
"""

import collections
import re
import subprocess
import sys
from dataclasses import dataclass


@dataclass
class Instruction:
    address: int
    text: str
    symbol: str = ""  # From its relocation.

    def is_a(self, pattern):
        return re.match(pattern, self.text) is not None


def disassemble(file, function):
    def tool(*command):
        return subprocess.check_output([*command, file], text=True)

    # The symbol's size leaves out the padding, and the next function's prefix data.
    symbol = re.search(rf"^(\w+) (\w+) [Tt] {function}$", tool("llvm-nm", "-S"), re.MULTILINE)
    if not symbol:
        sys.exit(f"{file} does not define {function}")
    end = int(symbol[1], 16) + int(symbol[2], 16)
    listing = tool("llvm-objdump", "-r", "--no-show-raw-insn", f"--disassemble-symbols={function}")
    code = []
    for address, text in re.findall(r"^\s*([0-9a-f]+):\s+(.*)", listing, re.MULTILINE):
        if int(address, 16) >= end:
            break
        if text.startswith("R_X86_64"):
            code[-1].symbol = re.split(r"[-+]", text.split()[1])[0]
        else:
            code.append(Instruction(int(address, 16), " ".join(text.split("#")[0].split())))
    return code


def successors(code):
    index = {instruction.address: i for i, instruction in enumerate(code)}
    graph = {}
    for i, instruction in enumerate(code):
        graph[i] = [] if instruction.is_a("jmp|ret|ud2") or i + 1 == len(code) else [i + 1]
        jump = re.match(r"j\w+ (0x\w+)", instruction.text)
        if jump and not instruction.symbol and int(jump[1], 16) in index:
            graph[i].append(index[int(jump[1], 16)])
    return graph


def distances(graph, start, avoided):
    """The steps from `start` to all that it reaches, which includes itself only by a cycle."""
    steps, queue = {}, collections.deque([(start, 0)])
    while queue:
        at, distance = queue.popleft()
        for to in graph[at]:
            if to not in steps and to not in avoided:
                steps[to] = distance + 1
                queue.append((to, distance + 1))
    return steps


def count(instructions):
    return sum(not instruction.is_a("nop") for instruction in instructions)


def spend(what, instructions, budget):
    print(f"{what}: {instructions} instructions, budget {budget}", file=sys.stderr)
    if instructions > budget:
        sys.exit(f"{what} is over its budget")


def leaf(function, code, budget):
    for instruction in code:
        # An exchange with memory is locked without a prefix.
        if instruction.is_a(r"push|pop[qfw]|enter|leave|call|lock|mfence|xchg.*\(|.*%rsp"):
            sys.exit(f"{function} has '{instruction.text}'")
    spend(function, count(code), budget)


def path(function, code, budget):
    hooks = {i for i, each in enumerate(code) if each.is_a("call") and "__ctxsan" in each.symbol}
    steps = distances(successors(code), 0, hooks)
    returns = [distance + 1 for i, distance in steps.items() if code[i].is_a("ret")]
    if not returns:
        sys.exit(f"{function} cannot return without calling a hook")
    spend(f"the path through {function}", min(returns), budget)


def loops(function, code, *budgets):
    graph = successors(code)
    avoided = {i for i, instruction in enumerate(code) if instruction.is_a("call")}
    reach = {i: distances(graph, i, avoided) for i in graph}
    cycles = {frozenset(j for j in reach[i] if i in reach[j]) for i in graph if i in reach[i]}
    if len(cycles) != len(budgets):
        sys.exit(f"{function} has {len(cycles)} call-free loops, not {len(budgets)}")
    for cycle, budget in zip(sorted(cycles, key=len), budgets):
        body = [code[i] for i in cycle]
        spend(f"a loop of {function}", count(body), budget)
        print("loop memory =", sum(each.is_a(r"(?!lea|nop).*(\(|%fs:)") for each in body))


def calls(function, code):
    names = (each.symbol or each.text for each in code if each.is_a("call"))
    for name, sites in sorted(collections.Counter(names).items()):
        print(name, sites)
    print("end")


def main(file, function, check, *budgets):
    checks = {each.__name__: each for each in (leaf, path, loops, calls)}
    checks[check](function, disassemble(file, function), *map(int, budgets))


if __name__ == "__main__":
    main(*sys.argv[1:])
