! A density matrix from occupied orbitals, with SUM over row sections: a weighted rank-k update.
subroutine kernel(nbasis, nocc, coeff, occupation, density) bind(c)
  implicit none
  integer, value :: nbasis, nocc
  real(8), intent(in) :: coeff(nbasis, nocc), occupation(nocc)
  real(8), intent(out) :: density(nbasis, nbasis)
  integer :: mu, nu

  do mu = 1, nbasis
    do nu = 1, mu
      density(mu, nu) = sum(occupation * coeff(mu, :) * coeff(nu, :))
    end do
  end do
end subroutine
