/* repeated_call.h: what the counts and the advice agree on. */
#ifndef CTX_ANALYSES_REPEATED_CALL_H
#define CTX_ANALYSES_REPEATED_CALL_H

/* In the cache whose hits are counted. */
enum { CTX_CACHED_RESULTS = 1024 };

#endif
