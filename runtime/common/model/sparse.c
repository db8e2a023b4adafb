#include "common/model/sparse.h"

void *ctx_sparse_find(struct ctx_sparse *sparse, const struct ctx_memory *memory, uint64_t offset) {
  uint64_t number = offset / CTX_SPARSE_PAGE;
  struct ctx_sparse_page **chain = &sparse->chains[number % CTX_SPARSE_CHAINS];
  for (;;) {
    struct ctx_sparse_page *first = __atomic_load_n(chain, __ATOMIC_ACQUIRE);
    for (struct ctx_sparse_page *page = first; page; page = page->next)
      if (page->number == number)
        return page->bytes + offset % CTX_SPARSE_PAGE;
    struct ctx_sparse_page *page = memory->map(sizeof *page);
    if (!page)
      return NULL;
    page->next = first;
    page->number = number;
    if (!__atomic_compare_exchange_n(chain, &first, page, false, __ATOMIC_RELEASE,
                                     __ATOMIC_RELAXED))
      memory->unmap(page, sizeof *page);
  }
}

void ctx_sparse_clear(struct ctx_sparse *sparse, const struct ctx_memory *memory) {
  for (size_t i = 0; i < CTX_SPARSE_CHAINS; i++)
    for (struct ctx_sparse_page *page; (page = sparse->chains[i]);) {
      sparse->chains[i] = page->next;
      memory->unmap(page, sizeof *page);
    }
}
