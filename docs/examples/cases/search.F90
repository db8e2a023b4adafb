! Traces particles back along a current, and finds the cell of an uneven grid that each came from.
! Every search scans the same edges from the start. -DFIXED bisects them.
module grid
  implicit none
  integer, parameter :: dp = kind(1d0)
contains
  pure integer function cell_of(x, edges) result(cell)
    real(dp), intent(in) :: x, edges(:)
#ifdef FIXED
    integer :: width
    cell = 1
    width = size(edges) - 1
    do while (width > 1)
      if (x >= edges(cell + width/2)) cell = cell + width/2
      width = width - width/2
    end do
#else
    do cell = 1, size(edges) - 2 ! The cause.
      if (x < edges(cell + 1)) exit
    end do
#endif
  end function
end module

program search
  use grid
  implicit none
  integer, parameter :: cells = 400
  real(dp) :: edges(cells + 1), x, total
  character(16) :: argument
  integer :: particles, particle, i

  particles = 5000000
  call get_command_argument(1, argument)
  if (argument /= "") read (argument, *) particles
  edges = [((real(i, dp)/cells)**1.5_dp, i=0, cells)]

  x = 0
  total = 0
  do particle = 1, particles
    x = x + 0.618034_dp
    if (x >= 1) x = x - 1
    i = cell_of(x, edges)
    total = total + i + (x - edges(i))/(edges(i + 1) - edges(i))
  end do
  print "(ES16.8)", total
end program
