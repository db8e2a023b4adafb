module field
  implicit none
  real(8) :: grid(100)
contains
  subroutine fill(value)
    real(8), intent(in) :: value
    grid = value
  end subroutine
end module

subroutine reset()
  use field
  call fill(1d0)
end subroutine

program weather
  use field
  use outside
  call reset()
  call inner()
  call elsewhere()
  print *, sum(grid)
contains
  subroutine inner()
    call fill(2d0)
  end subroutine
end program
