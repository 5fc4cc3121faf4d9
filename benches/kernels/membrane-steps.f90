! Time steps of a vibrating membrane on contiguous assumed-shape arrays, with the first index outermost.
module membrane
  implicit none
contains
  subroutine advance(steps, c2, height, speed)
    integer, intent(in) :: steps
    real, intent(in) :: c2
    real, contiguous, intent(inout) :: height(:, :), speed(:, :)
    integer :: step, i, j

    do step = 1, steps
      do i = 2, size(height, 1) - 1
        do j = 2, size(height, 2) - 1
          speed(i, j) = speed(i, j) + c2 * (height(i - 1, j) + height(i + 1, j) + height(i, j - 1) &
                                            + height(i, j + 1) - 4 * height(i, j))
        end do
      end do
      height = height + speed
    end do
  end subroutine
end module

subroutine kernel(steps, nx, ny, height, speed) bind(c)
  use membrane
  integer, value :: steps, nx, ny
  real :: height(nx, ny), speed(nx, ny)
  !dir$ noinline
  call advance(steps, 0.2, height, speed)
end subroutine
