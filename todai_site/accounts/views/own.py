"""A person's own settings and data. Guests have data too."""

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from todai_site.accounts import personal_data
from todai_site.accounts.forms import DeleteAccountForm, RankingForm
from todai_site.accounts.guests import keeping_guest
from todai_site.practice.people import ensure_person, find_person


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "accounts/account.html") if find_person(request) else redirect("accounts:login")
    form = RankingForm(request.POST or None, instance=ensure_person(request), label_suffix="")
    if form.is_valid():
        form.save()
        messages.success(request, _("Saved."))
        return redirect("accounts:account")
    return render(request, "accounts/account.html", {"form": form})


@never_cache
def export(request: HttpRequest) -> HttpResponse:
    person = ensure_person(request) if request.user.is_authenticated else find_person(request)
    if person is None:
        return redirect("accounts:login")
    return JsonResponse(
        personal_data.export(person),
        json_dumps_params={"ensure_ascii": False, "indent": 1},
        headers={"Content-Disposition": 'attachment; filename="todai-arena-my-data.json"'},
    )


@never_cache
def delete(request: HttpRequest) -> HttpResponse:
    member = request.user.is_authenticated
    person = ensure_person(request) if member else find_person(request)
    if person is None:
        return redirect("accounts:login")
    form = DeleteAccountForm(request, data=request.POST or None) if member else None
    if request.method == "POST" and (form is None or form.is_valid()):
        personal_data.erase(person)
        if not member:
            request.session.flush()
        elif not request.user.is_superuser:
            with keeping_guest(request):
                auth.logout(request)
        messages.success(request, _("Your data is deleted."))
        return redirect("/")
    return render(request, "accounts/delete.html", {"form": form})
