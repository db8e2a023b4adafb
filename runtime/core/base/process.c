#include "core/base/process.h"

#include "platform/system.h"

bool ctx_running;
long ctx_pid;

bool ctx_is_own_process(void) {
  if (!ctx_running)
    return false;
  long pid = ctx_process_id();
  return !pid || pid == ctx_pid;
}
