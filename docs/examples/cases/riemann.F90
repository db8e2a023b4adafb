! The last step of a Riemann solver: choose the state at each face of a grid. It stores the blend of
! two states, and then overwrites that where a wave has passed. -DFIXED chooses before it stores.
module solver
  implicit none
  integer, parameter :: dp = kind(1d0), variables = 5
contains
  subroutine sample(face, outer, star, speed_out, speed_in)
    real(dp), intent(out) :: face(:, :)
    real(dp), intent(in) :: outer(:, :), star(:, :), speed_out(:), speed_in(:)
    real(dp) :: fan
    integer :: i
    do i = 1, size(speed_in)
#ifdef FIXED
      if (speed_in(i) > 0) then
        face(:, i) = star(:, i)
      else if (speed_out(i) <= 0) then
        face(:, i) = outer(:, i)
      else
        fan = speed_out(i)/(speed_out(i) - speed_in(i))
        face(:, i) = fan*star(:, i) + (1 - fan)*outer(:, i)
      end if
#else
      fan = speed_out(i)/(speed_out(i) - speed_in(i))
      face(:, i) = fan*star(:, i) + (1 - fan)*outer(:, i) ! The cause.
      if (speed_out(i) <= 0) face(:, i) = outer(:, i)
      if (speed_in(i) > 0) face(:, i) = star(:, i)
#endif
    end do
  end subroutine
end module

program riemann
  use solver
  implicit none
  integer, parameter :: faces = 2000
  real(dp), allocatable :: face(:, :), outer(:, :), star(:, :), speed_out(:), speed_in(:)
  character(16) :: argument
  integer :: steps, step, i, v

  steps = 20000
  call get_command_argument(1, argument)
  if (argument /= "") read (argument, *) steps
  outer = reshape([((1 + sin(0.37_dp*i + v), v=1, variables), i=1, faces)], [variables, faces])
  star = 2 - outer/3
  allocate (face, mold=outer)
  ! Few faces lie inside the fan, between the two speeds.
  speed_in = [(sin(0.01_dp*i) - 0.02_dp, i=1, faces)]
  speed_out = speed_in + 0.04_dp

  do step = 1, steps
    call sample(face, outer, star, speed_out, speed_in)
    star = 0.5_dp*star + 0.25_dp*face - mod(step, 2)
    outer = 0.5_dp*outer - 0.25_dp*face + mod(step, 3)
  end do
  print "(ES16.8)", sum(face)
end program
