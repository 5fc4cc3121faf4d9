module kernels
contains
  integer function total(n, a, b)
    integer :: n, a(n), b(n), i
    do i = 1, n
      b(i) = 2 * a(i)
    end do
    total = 0
    do i = 1, n
      total = total + b(i)
    end do
  end function
end module

program sums
  use kernels
  integer :: a(100), b(100), i
  a = [(i, i = 1, 100)]
  print *, total(100, a, b)
end program
