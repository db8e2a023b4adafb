program app
  implicit none
  interface
    subroutine put(values, count, first) bind(c)
      integer :: values(*)
      integer, value :: count, first
    end subroutine
  end interface
  integer :: values(4)
  call put(values, 4, 1)
  call put(values, 4, 5)
  print *, values
end program
