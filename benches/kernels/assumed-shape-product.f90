! A matrix product in the order of its formula, on assumed-shape arrays whose strides are unknown.
module products
  implicit none
contains
  subroutine multiply(a, b, c)
    real(8), intent(in) :: a(:, :), b(:, :)
    real(8), intent(out) :: c(:, :)
    integer :: i, j, k

    do i = 1, size(a, 1)
      do j = 1, size(b, 2)
        c(i, j) = 0
        do k = 1, size(a, 2)
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine
end module

subroutine kernel(m, n, a, b, c) bind(c)
  use products
  integer, value :: m, n
  real(8) :: a(m, n), b(n, m), c(m, m)
  !dir$ noinline
  call multiply(a, b, c)
end subroutine
