! Only Flang's runtime reads what `put` stores, and then `put` stores again.
module stores
  implicit none
  type cell
    integer, allocatable :: values(:)
  end type
  type link
    integer :: values(1)
    type(link), allocatable :: next
  end type
  interface
    subroutine put(values, count, first) bind(c)
      integer :: values(*)
      integer, value :: count, first
    end subroutine
    subroutine put_text(text, from, count) bind(c)
      character :: text(*), from(*)
      integer, value :: count
    end subroutine
  end interface
contains
  subroutine statements(round)
    integer, intent(in) :: round
    integer :: numbers(6), got, unit
    character(8) :: format, file
    call put(numbers, 6, round)
    print *, numbers(6:1:-1)
    call put(numbers, 6, round)
    open (newunit=unit, status="scratch", form="unformatted")
    write (unit) numbers
    close (unit)
    call put(numbers, 6, round)
    call put_text(format, "(6I3)   ", 8)
    print format, numbers
    call put_text(format, "(I2)    ", 8)
    call put_text(file, "42      ", 8)
    read (file, format) got
    call put_text(file, "text    ", 8)
    print *, got, trim(file), index(file, "x"), adjustr(file)
    call put_text(file, "again   ", 8)
  end subroutine

  subroutine arrays(round)
    integer, intent(in) :: round
    integer, allocatable :: a(:, :), b(:, :)
    class(*), allocatable :: anything(:, :)
    allocate (a(8, 8))
    call put(a, 64, round)
    b = matmul(a, a)
    call put(a, 64, round)
    print *, sum(b), sum(a, dim=2), maxloc(a), cshift(a(:, 1), 1), pack(a, a > 60)
    call put(a, 64, round)
    allocate (anything, source=a)
    call put(a, 64, round)
    print *, transpose(a(1:2, :)), a(3:, :)
    deallocate (a, b, anything)
  end subroutine

  ! More components, and a longer chain, than a bounded search for pointers would reach.
  subroutine components(round)
    integer, intent(in) :: round
    type(cell), save :: cells(300), copies(300)
    type(link), allocatable, target, save :: list, copy
    type(link), pointer :: last
    integer :: i
    if (round == 1) allocate (list)
    last => list
    do i = 1, 300
      if (round == 1) allocate (cells(i)%values(2), last%next)
      call put(cells(i)%values, 2, i)
      call put(last%values, 1, i)
      last => last%next
    end do
    copies = cells
    copy = list
    print *, copies(300)%values, copy%next%values
  end subroutine

  subroutine namelists(round)
    integer, intent(in) :: round
    include "group.inc"
    write (*, nml=group)
  end subroutine

  ! The runtime reads one half, so the other is dead.
  subroutine control()
    integer, save :: halves(8)
    call put(halves, 8, 0)
    print *, halves(1:4)
  end subroutine
end module

program main
  use stores
  character(8) :: message
  integer :: round
  do round = 1, 2
    call statements(round)
    call arrays(round)
    call components(round)
    call namelists(round)
    call control()
  end do
  call put_text(message, "finished", 8)
  stop message
end program
