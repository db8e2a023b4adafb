#include "interceptors/libstdcxx/nodes.h"

#include "core/calls/call.h"

static const struct ctx_tree_node *take(const struct ctx_tree_node *node) {
  if (node)
    ctx_take_as_read(node, sizeof *node);
  return node;
}

static void take_levels(const struct ctx_tree_node *node, unsigned levels) {
  if (levels && take(node)) {
    take_levels(node->left, levels - 1);
    take_levels(node->right, levels - 1);
  }
}

static bool is_red(const struct ctx_tree_node *node) { return node && !node->is_black; }

static const struct ctx_tree_node *sibling_of(const struct ctx_tree_node *node) {
  return node == node->parent->left ? node->parent->right : node->parent->left;
}

static const struct ctx_tree_node *take_to_first(const struct ctx_tree_node *node) {
  while (take(node)->left)
    node = node->left;
  return node;
}

void ctx_rb_increment(const struct ctx_tree_node *node) {
  if (take(node)->right)
    take_to_first(node->right);
  else
    while (node == take(node->parent)->right)
      node = node->parent;
}

void ctx_rb_decrement(const struct ctx_tree_node *node) {
  if (is_red(take(node)) && take(node->parent)->parent == node)
    return;
  if (node->left)
    for (node = node->left; take(node);)
      node = node->right;
  else
    while (node == take(node->parent)->left)
      node = node->parent;
}

/* Recolouring climbs while parent and uncle are red, and a rotation ends it. */
void ctx_rb_insert(const struct ctx_tree_node *parent, const struct ctx_tree_node *header) {
  take(header);
  while (parent != header && is_red(take(parent))) {
    const struct ctx_tree_node *above = take(parent->parent)->parent;
    if (!is_red(take(sibling_of(parent)))) {
      take(above);
      return;
    }
    parent = above;
  }
}

/* A node with two children is replaced by its successor, so the repair starts there. It climbs
 * while all that it sees is black, and its rotations reach the sibling's grandchildren. */
void ctx_rb_erase(const struct ctx_tree_node *node, const struct ctx_tree_node *header) {
  take(header);
  take_levels(node, 2);
  take(node->parent);
  if (node->left && node->right) {
    node = take_to_first(node->right);
    take(node->right);
  }
  for (; node->is_black && node->parent != header; node = node->parent) {
    const struct ctx_tree_node *sibling = sibling_of(node);
    take(take(node->parent)->parent);
    take_levels(sibling, 3);
    if (!sibling || is_red(sibling) || is_red(sibling->left) || is_red(sibling->right))
      return;
  }
}

void ctx_list_reverse(const struct ctx_list_node *header) {
  const struct ctx_list_node *node = header;
  do
    ctx_take_as_read(node, sizeof *node);
  while ((node = node->next) != header);
}
