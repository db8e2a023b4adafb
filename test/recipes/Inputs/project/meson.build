project('app', 'c')
executable('app', 'app.c', link_with: shared_library('twice', 'twice.c'))
