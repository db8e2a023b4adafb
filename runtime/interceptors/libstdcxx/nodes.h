/* nodes.h: the links that libstdc++'s compiled code reads in std::map, std::set and std::list.
 * Each function takes as read the node headers that its namesake may read, and no element. */
#ifndef CTX_INTERCEPTORS_LIBSTDCXX_NODES_H
#define CTX_INTERCEPTORS_LIBSTDCXX_NODES_H

/* A tree's header is red; its parent is the root, and its children are the first and last nodes. */
struct ctx_tree_node {
  int is_black;
  const struct ctx_tree_node *parent, *left, *right;
};

struct ctx_list_node {
  const struct ctx_list_node *next, *previous;
};

void ctx_rb_increment(const struct ctx_tree_node *node);
void ctx_rb_decrement(const struct ctx_tree_node *node);
void ctx_rb_insert(const struct ctx_tree_node *parent, const struct ctx_tree_node *header);
void ctx_rb_erase(const struct ctx_tree_node *node, const struct ctx_tree_node *header);

void ctx_list_reverse(const struct ctx_list_node *header);

#endif
