// The models of std::map's compiled code name every node that it reads: it does the same when all
// the other nodes hold rubbish.
// RUN: %clang -O1 -I%checkout/runtime -I%checkout/include -c %checkout/runtime/interceptors/libstdcxx/nodes.c -o %t.o
// RUN: %clangxx -O1 -I%checkout/runtime %s %t.o -o %t && %t
#include <algorithm>
#include <cassert>
#include <cstring>
#include <map>
#include <random>
#include <vector>

extern "C" {
#include "interceptors/libstdcxx/nodes.h"
}

using Node = std::_Rb_tree_node_base;
enum { COUNT = 200 };
Node nodes[COUNT + 1], &header = nodes[COUNT];
bool taken[COUNT + 1];

extern "C" void ctx_take_as_read(const void *begin, size_t) { taken[(const Node *)begin - nodes] = true; }

const ctx_tree_node *ours(Node *node) { return (const ctx_tree_node *)node; }

template <class Operation>
Node *check(Operation operation) {
  std::vector<Node> before(nodes, nodes + COUNT + 1);
  std::vector<Node *> results;
  std::vector<std::vector<Node>> outcomes;
  for (int rubbish = 0; rubbish < 3; rubbish++) {
    for (int i = 0; i <= COUNT; i++)
      nodes[i] = taken[i] || rubbish == 2 ? before[i] : Node{std::_Rb_tree_color(rubbish), (Node *)8, (Node *)8, (Node *)8};
    results.push_back(operation());
    outcomes.emplace_back(nodes, nodes + COUNT + 1);
  }
  for (int rubbish = 0; rubbish < 2; rubbish++) {
    assert(results[rubbish] == results[2]);
    for (int i = 0; i <= COUNT; i++) {
      const Node &a = outcomes[rubbish][i], &b = nodes[i];
      assert(!taken[i] || (a._M_color == b._M_color && a._M_parent == b._M_parent && a._M_left == b._M_left && a._M_right == b._M_right));
    }
  }
  assert(std::count(taken, taken + COUNT, true) < COUNT / 4);
  memset(taken, 0, sizeof taken);
  return results[2];
}

int main() {
  header = {std::_S_red, nullptr, &header, &header};
  bool present[COUNT] = {};
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int step = 0; step < 20000; step++) {
    Node *node = &nodes[random() % COUNT];
    // Phases of growing and of emptying reach every size.
    bool &is_present = present[node - nodes], grows = step / 2000 % 2 == 0;
    if (is_present) {
      ctx_rb_increment(ours(node));
      Node *next = check([&] { return std::_Rb_tree_increment(node); });
      ctx_rb_decrement(ours(next));
      assert(check([&] { return std::_Rb_tree_decrement(next); }) == node);
      if (grows && random() % 4)
        continue;
      ctx_rb_erase(ours(node), ours(&header));
      check([&] { return std::_Rb_tree_rebalance_for_erase(node, header); });
      is_present = false;
    } else if (grows) {
      Node *parent = &header;
      for (Node *below = header._M_parent; below; below = node < below ? below->_M_left : below->_M_right)
        parent = below;
      taken[node - nodes] = true;
      ctx_rb_insert(ours(parent), ours(&header));
      check([&] { return std::_Rb_tree_insert_and_rebalance(node < parent, node, parent, header), node; });
      is_present = true;
    }
  }
}
