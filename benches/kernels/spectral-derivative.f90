! Applies a small differentiation matrix along the second axis of each element of a spectral-element mesh.
subroutine kernel(p, elements, d, u, du) bind(c)
  implicit none
  integer, value :: p, elements
  real(8), intent(in) :: d(p, p), u(p, p, p, elements)
  real(8), intent(out) :: du(p, p, p, elements)
  real(8) :: s
  integer :: e, i, j, k, l

  do e = 1, elements
    do k = 1, p
      do j = 1, p
        do i = 1, p
          s = 0
          do l = 1, p
            s = s + d(j, l) * u(i, l, k, e)
          end do
          du(i, j, k, e) = s
        end do
      end do
    end do
  end do
end subroutine
