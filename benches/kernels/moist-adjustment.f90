! Condenses excess vapour and warms the air, in whole-array statements on assumed-shape arrays.
module moisture
  implicit none
contains
  subroutine adjust(temp, vapour, cloud, excess)
    real(8), intent(inout) :: temp(:, :), vapour(:, :), cloud(:, :)
    real(8), intent(out) :: excess(:, :)

    excess = max(0d0, vapour - (0.4d0 + temp * (0.3d0 + 0.1d0 * temp)))
    vapour = vapour - 0.5d0 * excess
    cloud = cloud + 0.5d0 * excess
    temp = temp + 0.1d0 * excess
  end subroutine
end module

subroutine kernel(nx, ny, temp, vapour, cloud, excess) bind(c)
  use moisture
  integer, value :: nx, ny
  real(8) :: temp(nx, ny), vapour(nx, ny), cloud(nx, ny), excess(nx, ny)
  !dir$ noinline
  call adjust(temp, vapour, cloud, excess)
end subroutine
