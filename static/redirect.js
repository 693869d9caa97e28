// A built redirect's <meta> tag would drop the #anchor of the old address.
{
  const address = document.querySelector("link[rel=canonical]").href;
  if (location.hash && !address.includes("#")) location.replace(address + location.hash);
}
