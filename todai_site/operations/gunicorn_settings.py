import os

# One process a core: with more, the same requests take more processor time. A second keeps the site up while one is
# busy, and beyond four the operator should weigh the memory.
workers = int(os.environ.get("WEB_CONCURRENCY", 0)) or min(max(os.cpu_count() or 1, 2), 4)
threads = 4  # so that a slow request, such as an import, holds up no save
preload_app = True
control_socket_disable = True
