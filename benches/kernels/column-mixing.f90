! Implicit vertical mixing in an ocean model: a tridiagonal solve down each water column.
subroutine kernel(nx, ny, nz, kappa, gam, tracer) bind(c)
  implicit none
  integer, value :: nx, ny, nz
  real(8), intent(in) :: kappa(nx, ny, nz)
  real(8), intent(inout) :: gam(nx, ny, nz), tracer(nx, ny, nz)
  real(8) :: pivot
  integer :: i, j, k

  do j = 1, ny
    do i = 1, nx
      gam(i, j, 1) = 0
      do k = 2, nz
        pivot = 1 / (1 + kappa(i, j, k) * (2 - gam(i, j, k - 1)))
        gam(i, j, k) = kappa(i, j, k) * pivot
        tracer(i, j, k) = (tracer(i, j, k) + kappa(i, j, k) * tracer(i, j, k - 1)) * pivot
      end do
      do k = nz - 1, 2, -1
        tracer(i, j, k) = tracer(i, j, k) + gam(i, j, k) * tracer(i, j, k + 1)
      end do
    end do
  end do
end subroutine
