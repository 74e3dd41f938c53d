const total = document.querySelector("output")

function addTax() {
  total.value = Number(total.value) + 20
}

function useCoupon() {
  total.value = Number(total.value) - 10
}

document.querySelector("#tax").addEventListener("click", addTax)
document.querySelector("#coupon").addEventListener("click", useCoupon)
