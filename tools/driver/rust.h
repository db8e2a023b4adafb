/* rust.h: the driver's two parts in `ctxsan cargo`.
 *
 * Stable rustc loads no plugin. As Cargo's wrapper of rustc, the driver makes the crates of the
 * program compile to bitcode; as their linker, it has lld run the pass on that. Build scripts and
 * procedural macros are told apart by having no --target. */
#ifndef CTX_DRIVER_RUST_H
#define CTX_DRIVER_RUST_H

/* What `ctxsan cargo` sets: the pass's options, one to a line; a word that changes when programs
 * must be linked again; and a file to create once one is instrumented. */
#define CTX_CARGO_OPTIONS "CTXSAN_CARGO_OPTIONS"
#define CTX_CARGO_STAMP "CTXSAN_CARGO_STAMP"
#define CTX_CARGO_WITNESS "CTXSAN_CARGO_WITNESS"

/* Both return an exit status. The first is given rustc and its arguments. */
int ctx_wrap_rustc(char **original);
int ctx_link_rust(char **arguments);

#endif
