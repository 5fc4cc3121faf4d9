! A Chebyshev smoothing step for a tridiagonal system, in array sections of explicit-shape arrays.
subroutine kernel(n, alpha, beta, diag, b, x, r, d) bind(c)
  implicit none
  integer, value :: n
  real(8), value :: alpha, beta
  real(8), intent(in) :: diag(n), b(n)
  real(8), intent(inout) :: x(0:n + 1), r(n), d(n)

  r = b - 4 * diag * x(1:n) + x(0:n - 1) + x(2:n + 1)
  d = beta * d + alpha * r / diag
  x(1:n) = x(1:n) + d
end subroutine
